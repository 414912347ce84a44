import { defineTools, z } from "sluice";

function isTimeZone(timeZone: string): boolean {
  try {
    return Boolean(new Intl.DateTimeFormat("en", { timeZone }));
  } catch {
    return false;
  }
}

const zone = z.string().refine(isTimeZone, "Use an IANA name, such as Europe/Berlin.");

export default defineTools({
  title: "Time",
  description: "The date and time in any time zone, and the days between two dates.",
  userValves: z.object({ timeZone: zone.default("UTC").describe("Used when you do not name one.") }),
  tools: {
    get_current_time: {
      description: "The current date, time and day of the week.",
      inputSchema: z.object({
        time_zone: zone.optional().describe("An IANA name. Leave it out for the user's own."),
      }),
      execute({ time_zone }, ctx) {
        const timeZone = time_zone ?? ctx.userValves.timeZone;
        const now = new Date();
        // Swedish writes dates and times as ISO 8601 does.
        const [date, time] = now.toLocaleString("sv", { timeZone }).split(" ");
        return {
          date,
          time,
          weekday: now.toLocaleDateString("en", { timeZone, weekday: "long" }),
          time_zone: timeZone,
        };
      },
    },
    days_between: {
      description: "The number of days from one date to another. It is negative if the second is earlier.",
      inputSchema: z.object({
        from: z.iso.date().describe("YYYY-MM-DD"),
        to: z.iso.date().describe("YYYY-MM-DD"),
      }),
      execute: ({ from, to }) => (Date.parse(to) - Date.parse(from)) / 86_400_000,
    },
  },
});

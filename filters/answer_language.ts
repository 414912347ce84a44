import { defineFilter, z } from "sluice";

const LANGUAGES = [
  "English",
  "简体中文",
  "繁體中文",
  "Español",
  "Français",
  "Deutsch",
  "Português",
  "Русский",
  "日本語",
  "한국어",
  "العربية",
  "हिन्दी",
] as const;

const ICON = `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24" fill="none" stroke="black" stroke-width="2"><circle cx="12" cy="12" r="9"/><path d="M3 12h18M12 3c-5 5-5 13 0 18M12 3c5 5 5 13 0 18"/></svg>`;

export default defineFilter({
  title: "Answer language",
  description: "Has the model answer in a language that each user chooses.",
  toggle: true,
  icon: `data:image/svg+xml,${encodeURIComponent(ICON)}`,
  userValves: z.object({ language: z.enum(LANGUAGES).default("English") }),

  inlet(body, { userValves }) {
    body.messages.push({
      role: "system",
      content: `Answer in ${userValves.language}, whatever language the user writes in.`,
    });
  },
});

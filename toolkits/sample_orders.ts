import { defineTools, z } from "sluice";

/** Made up. A real toolkit would ask its order system here. */
const DAYS_TO_DELIVERY = new Map([
  ["order_12345", 3],
  ["order_67890", 8],
]);

export default defineTools({
  title: "Orders (sample data)",
  description: "An example that looks up delivery dates of two made-up orders, order_12345 and order_67890.",
  tools: {
    get_delivery_date: {
      description:
        "The date on which a customer's order will be delivered. Call it when they ask where their parcel is.",
      inputSchema: z.object({ order_id: z.string().describe("The order's id, such as order_12345.") }),
      execute({ order_id }) {
        const days = DAYS_TO_DELIVERY.get(order_id);
        if (days === undefined) throw new Error(`The sample data has no order "${order_id}".`);
        const delivery_date = new Date(Date.now() + days * 86_400_000).toISOString().slice(0, 10);
        return { order_id, delivery_date, note: "This is sample data, not a real order." };
      },
    },
  },
});

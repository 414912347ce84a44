import { routesFor } from "@/lib/functions/routes";

export const GET = routesFor("tools").list;

import { routesFor } from "@/lib/functions/routes";

export const POST = routesFor("functions").import;

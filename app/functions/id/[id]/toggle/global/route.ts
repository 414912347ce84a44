// Open WebUI's Filter guide gives this route without its prefix.
export { POST } from "@/app/api/v1/functions/id/[id]/toggle/global/route";

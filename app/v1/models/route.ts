export { GET } from "@/app/api/models/route";

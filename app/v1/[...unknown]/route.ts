export { DELETE, GET, POST } from "@/app/api/[...unknown]/route";

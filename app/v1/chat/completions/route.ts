export { POST } from "@/app/api/chat/completions/route";

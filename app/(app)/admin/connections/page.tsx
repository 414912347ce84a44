export { ConnectionList as default } from "@/components/admin/connections/list";

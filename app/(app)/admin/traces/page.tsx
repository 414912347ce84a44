export { TraceList as default } from "@/components/admin/traces";

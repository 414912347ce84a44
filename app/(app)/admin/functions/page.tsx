export { FunctionList as default } from "@/components/admin/functions/list";

export { FunctionPage as default } from "@/components/admin/functions/editor";

export { ToolsPage as default } from "@/components/admin/tools/page";

export { ModelList as default } from "@/components/admin/models/list";

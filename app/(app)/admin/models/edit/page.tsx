export { ModelPage as default } from "@/components/admin/models/editor";

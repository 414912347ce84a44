export { UserList as default } from "@/components/admin/users/list";

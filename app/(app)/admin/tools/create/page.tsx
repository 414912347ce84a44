export { default } from "../../functions/edit/page";

export { default } from "../edit/page";

export { KnowledgePage as default } from "@/components/knowledge/page";

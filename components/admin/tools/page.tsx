"use client";
import type { ReactNode } from "react";
import { FunctionList } from "../functions/list";
import { ServerList } from "./servers";

export function ToolsPage(): ReactNode {
  return <FunctionList below={<ServerList />} />;
}

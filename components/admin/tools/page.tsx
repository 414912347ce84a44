"use client";
import type { ReactNode } from "react";
import { FunctionList } from "../functions/list";
import { Bundled } from "./bundled";
import { ServerList } from "./servers";

export function ToolsPage(): ReactNode {
  return (
    <FunctionList
      below={
        <>
          <Bundled />
          <ServerList />
        </>
      }
    />
  );
}

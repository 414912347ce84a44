import { afterAll, afterEach, beforeAll, expect } from "vitest";
import { World } from "./world";

/** One world for a file's tests, emptied after each. */
export function sharedWorld(env?: Record<string, string>) {
  const world = new World();
  beforeAll(async () => void (await world.start(env)));
  afterEach(async () => {
    await world.reset();
    // The server prints nothing but its greeting and entries of information, unless it has run into a fault of its own.
    const printed = world.server.output.replace(
      /^(Sluice is running|Open it to create|✓ Running next.config|\{"time":"[^"]+","level":"info").*\n/gm,
      "",
    );
    world.server.output = "";
    expect(printed).toBe("");
  });
  afterAll(() => world.stop());
  return world;
}

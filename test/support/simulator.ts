import { type Simulator, type SimulatorOptions, startSimulator } from "@linear-inbox/simulator";
import { onTestFinished } from "vitest";

/** A Linear on loopback, closed when the test ends. */
export async function newSimulator(options?: SimulatorOptions): Promise<Simulator> {
  const simulator = await startSimulator(options);
  onTestFinished(() => simulator.close());
  return simulator;
}

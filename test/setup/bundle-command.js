import { bundleCommand } from "../../scripts/bundle.js";

export const setup = () => bundleCommand();

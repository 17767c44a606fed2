import { compileLibrary } from "../../scripts/compile.js";

export const setup = () => compileLibrary();

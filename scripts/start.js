// `npm start`: the command in this same process, so that signals and the exit code are its own.
import { pathToFileURL } from "node:url";
import { bundleCommand, command } from "./bundle.js";

await bundleCommand();

// npm moves to the package's folder, but the user's paths are relative to where they typed them.
if (process.env.npm_lifecycle_event === "start" && process.env.INIT_CWD) process.chdir(process.env.INIT_CWD);

const args = process.argv.slice(2);
process.argv = [process.execPath, command, ...(args.length > 0 ? args : ["demo"])];
await import(pathToFileURL(command).href);

import { accessSync, constants, type Dirent, readdirSync, realpathSync, statSync } from "node:fs";
import { delimiter, join, sep } from "node:path";

/** Whether `path` is `folder` or lies in it. */
export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder.endsWith(sep) ? folder : folder + sep);
}

/** Each with its links followed, once. Those that do not exist are left out. */
export function realPaths(paths: readonly string[]): string[] {
  const real = paths.flatMap((path) => {
    try {
      return realpathSync.native(path);
    } catch {
      return [];
    }
  });
  return [...new Set(real)];
}

/** None if the folder cannot be read. */
export function entriesOf(folder: string): Dirent[] {
  try {
    return readdirSync(folder, { withFileTypes: true });
  } catch {
    return [];
  }
}

export function findProgram(name: string, searchPath = ""): string | undefined {
  const places = searchPath.split(delimiter).filter(Boolean);
  return places
    .map((folder) => join(folder, name))
    .find((path) => {
      try {
        accessSync(path, constants.X_OK);
        return statSync(path).isFile();
      } catch {
        return false;
      }
    });
}

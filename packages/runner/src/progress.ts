export interface RunProgress {
  source: string;
  fetched: number;
  stored: number;
  total?: number;
}

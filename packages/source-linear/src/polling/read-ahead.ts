/** Starts on each next item as the last is handed out, so that Linear answers while the store writes. */
export async function* readAhead<T>(items: AsyncIterator<T>): AsyncGenerator<T> {
  const start = (): Promise<IteratorResult<T>> => {
    const next = items.next();
    // A failure is thrown in its turn, or never if the reader has left.
    next.catch(() => {});
    return next;
  };
  for (let item = await items.next(); !item.done; ) {
    const next = start();
    yield item.value;
    item = await next;
  }
}

const started = performance.now();
const names = Object.keys(await import(process.argv[2]));
console.log(JSON.stringify({ ms: performance.now() - started, names }));

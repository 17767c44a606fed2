// The least that a Node process can do to ask Linear something.
const [url, authorization, body] = process.argv.slice(2);
const headers = { authorization, "content-type": "application/json" };
const response = await fetch(url, { method: "POST", headers, body });
console.log(JSON.stringify(await response.json()));

// Runs assemble.py in the Pyodide that build_site.py has fetched.

import { pathToFileURL } from "node:url";

const [source, work] = process.argv.slice(2);
const { loadPyodide } = await import(pathToFileURL(`${work}/node_modules/pyodide/pyodide.mjs`).href);
const pyodide = await loadPyodide({ env: { YOMI_HOME: "/home/yomi" } });
pyodide.mountNodeFS("/source", source);
pyodide.mountNodeFS("/work", work);
try {
  pyodide.runPython("import runpy; runpy.run_path('/source/scripts/site/assemble.py', run_name='__main__')");
} catch (error) {
  console.error(error.message);
  process.exitCode = 1;
}

import { copyFileSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";

const common = { bundle: true, minify: true, metafile: true, target: "es2022", logLevel: "warning" };
const pages = { panel: "panel/main.tsx", project: "panel/project/main.tsx" };

const results = await Promise.all([
  build({ ...common, entryPoints: ["src/extension.ts"], outdir: "dist", platform: "node", external: ["vscode"] }),
  build({ ...common, entryPoints: pages, outdir: "dist/panel", loader: { ".ttf": "file" } }),
]);
copyFileSync("panel/icon.svg", "dist/panel/icon.svg");

// The bundles hold other people's code, so their licences go along.
const inputs = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
const libraries = new Set(inputs.flatMap((path) => path.match(/^.*node_modules\/(?:@[^/]+\/)?[^/]+/) ?? []));
const notices = [...libraries].sort().flatMap((folder) =>
  readdirSync(folder)
    .filter((name) => /^licen[cs]e/i.test(name))
    .map((name) => `${folder.split("node_modules/").at(-1)}\n\n${readFileSync(`${folder}/${name}`, "utf8")}`),
);
writeFileSync("dist/THIRD_PARTY_NOTICES.txt", notices.join("\n\n"));

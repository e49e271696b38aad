// What the loaders in build.js make of each kind of file.

declare module "*.wasm" {
  const address: string;
  export default address;
}

declare module "*.xlsx" {
  const bytes: Uint8Array<ArrayBuffer>;
  export default bytes;
}

declare module "*.toml" {
  const text: string;
  export default text;
}

declare module "*.dlx" {
  const text: string;
  export default text;
}

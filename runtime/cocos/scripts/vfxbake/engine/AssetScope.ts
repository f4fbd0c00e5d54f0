import { resources } from "cc";
import type { Asset } from "cc";

/** Keeps what one atlas loaded or made, to free it all together. */
export class AssetScope {
  private readonly loaded: Asset[] = [];
  private readonly made: Asset[] = [];

  load<T extends Asset>(path: string, type: new () => T): Promise<T> {
    return new Promise((resolve, reject) => {
      resources.load(path, type, (error, asset) => {
        if (error) {
          reject(new Error(`Cannot load resources/${path}: ${error.message}`));
        } else {
          this.loaded.push(asset.addRef());
          resolve(asset);
        }
      });
    });
  }

  own<T extends Asset>(asset: T): T {
    this.made.push(asset);
    return asset;
  }

  free(): void {
    for (const asset of this.made.splice(0)) asset.destroy();
    for (const asset of this.loaded.splice(0)) asset.decRef();
  }
}

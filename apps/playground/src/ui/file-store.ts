/** Keeps the files that the user has opened in IndexedDB, so that a reload or Back finds them. */
import type { MapFiles } from '../model/session.js';

const [FILES, USES] = ['files', 'uses'];
/** Files that have not been used for this long are deleted. */
const KEPT_MS = 30 * 24 * 3600 * 1000;

/** The files that the browser has refused to store. They last until the page is left. */
export const unstoredFiles = new Map<string, MapFiles>();

function resultOf<Value>(request: IDBRequest<Value>): Promise<Value> {
  return new Promise((resolve, reject) => {
    request.onsuccess = () => resolve(request.result);
    request.onerror = () => reject(request.error);
  });
}

/** Runs one transaction, which also notes that `key` is in use. */
async function transact<Value>(
  key: string,
  act: (files: IDBObjectStore, uses: IDBObjectStore) => IDBRequest<Value>,
): Promise<Value> {
  const opening = indexedDB.open('tilelore-playground');
  opening.onupgradeneeded = () => {
    opening.result.createObjectStore(FILES);
    opening.result.createObjectStore(USES, { keyPath: 'key' }).createIndex('time', 'time');
  };
  const database = await resultOf(opening);
  const transaction = database.transaction([FILES, USES], 'readwrite');
  database.close();
  transaction.objectStore(USES).put({ key, time: Date.now() });
  const request = act(transaction.objectStore(FILES), transaction.objectStore(USES));
  return new Promise((resolve, reject) => {
    transaction.oncomplete = () => resolve(request.result);
    transaction.onabort = () => reject(transaction.error);
  });
}

export async function storeFiles(key: string, all: MapFiles): Promise<void> {
  try {
    await transact(key, (files, uses) => {
      const unused = uses.index('time').getAllKeys(IDBKeyRange.upperBound(Date.now() - KEPT_MS));
      unused.onsuccess = () => {
        for (const old of unused.result) for (const store of [files, uses]) store.delete(old);
      };
      return files.put(all, key);
    });
  } catch {
    unstoredFiles.set(key, all);
  }
}

export async function storedFiles(key: string): Promise<MapFiles> {
  const found =
    unstoredFiles.get(key) ??
    (await transact<MapFiles | undefined>(key, (files) => files.get(key)).catch(() => undefined));
  if (!found) throw new Error('The browser no longer has its file, so open that again.');
  return found;
}

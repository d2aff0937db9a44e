// What was dropped or picked, as one upload for each file or folder.

import { downloadZip } from "client-zip";

export interface Parcel {
  name: string;
  /** A folder becomes a zip of the files in it. */
  pack: () => Promise<Blob>;
  uploadName: string;
}

type Member = [path: string, file: File];

/** The server would pass over these, and they can be very large. */
function isHidden(name: string): boolean {
  return name.startsWith(".") || name === "node_modules";
}

function ofFile(file: File): Parcel {
  return { name: file.name, uploadName: file.name, pack: () => Promise.resolve(file) };
}

function ofFolder(name: string, members: () => Promise<Member[]>): Parcel {
  // A folder such as .claude was chosen on purpose, so it must not look hidden.
  const top = name.replace(/^\.+/, "") || "folder";
  const pack = async (): Promise<Blob> => {
    const entries = (await members()).map(([path, input]) => ({ name: `${top}/${path}`, input }));
    return downloadZip(entries).blob();
  };
  return { name, uploadName: `${top}.zip`, pack };
}

async function membersOf(folder: FileSystemDirectoryEntry, prefix = ""): Promise<Member[]> {
  const reader = folder.createReader();
  const members: Member[][] = [];
  for (;;) {
    const batch = await new Promise<FileSystemEntry[]>((ok, fail) => reader.readEntries(ok, fail));
    if (batch.length === 0) return members.flat();
    for (const entry of batch.filter(({ name }) => !isHidden(name))) {
      const path = prefix + entry.name;
      members.push(
        entry.isDirectory
          ? await membersOf(entry as FileSystemDirectoryEntry, `${path}/`)
          : [
              [
                path,
                await new Promise<File>((ok, fail) =>
                  (entry as FileSystemFileEntry).file(ok, fail),
                ),
              ],
            ],
      );
    }
  }
}

export function dropped(transfer: DataTransfer): Parcel[] {
  return [...transfer.items].flatMap((item) => {
    const entry = item.webkitGetAsEntry();
    if (entry?.isDirectory)
      return [ofFolder(entry.name, () => membersOf(entry as FileSystemDirectoryEntry))];
    const file = item.getAsFile();
    return file ? [ofFile(file)] : [];
  });
}

export function picked(files: File[]): Parcel[] {
  const [folder] = files[0]?.webkitRelativePath.split("/") ?? [];
  if (!folder) return files.map(ofFile);
  const members = files
    .map((file): Member => [file.webkitRelativePath.slice(folder.length + 1), file])
    .filter(([path]) => !path.split("/").some(isHidden));
  return [ofFolder(folder, () => Promise.resolve(members))];
}

//! The only layer that calls the file system. It loads files into `Sources`, the store of input
//! text that findings point into, and writes and deletes files safely.

mod failure;
mod leftovers;
mod lock;
mod manifests;
mod paths;
mod probe;
mod read;
mod scratch;
mod staging;
mod streamed;
mod temporary;
mod walk;
mod write;

pub use failure::{cannot_read, cannot_write};
pub use leftovers::{is_hidden, is_leftover, original_of};
pub use lock::{TargetLock, lock_target};
pub use manifests::{has_yaml_name, read_folder};
pub use paths::{is_same_path, lies_within, name_of, path_from, real_path, shown};
pub use probe::{
    entries, exists, holds, is_empty_file, is_file, is_folder, is_link, programs_named, resolved,
};
pub use read::{Original, length, open, read, read_bytes, read_stream, text, text_if_present};
pub use scratch::ScratchFolder;
pub use streamed::StreamedFiles;
pub use temporary::{is_temporary, sweep};
pub use walk::files_under;
pub use write::Changes;

//! From a system to nodes. Read `variables`, `functions`, `derivatives` and `equations`, each of which has its own
//! data; then `lowering`, which joins them; then `bodies`, `modes`, `touching`, `speeds` and `dynamics`, which
//! form the equations of motion, and `impact`.

mod bodies;
mod derivatives;
mod dynamics;
mod equations;
mod functions;
mod impact;
mod lowering;
pub mod modes;
mod speeds;
mod touching;
mod variables;

pub use equations::{SparseRow, entry_of};
pub use lowering::Compiler;
pub use variables::{ConstantKind, Variables, brief};

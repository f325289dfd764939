//! What passes between a worker and its parent: frames, each a length and that many bytes of postcard.

use std::io::{self, ErrorKind, Read};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::expr::sharing;

/// From a worker.
#[derive(Serialize, Deserialize)]
pub enum Message {
    /// Another process has the engine.
    Queued,
    /// The engine is ours.
    Admitted,
    Step(String),
    Panicked(String),
    /// The next frame is the reply.
    Reply,
}

pub fn frame(value: &impl Serialize) -> io::Result<Vec<u8>> {
    let mut frame = sharing(|| postcard::to_extend(value, vec![0; 8])).map_err(io::Error::other)?;
    let length = frame.len() as u64 - 8;
    frame[..8].copy_from_slice(&length.to_le_bytes());
    Ok(frame)
}

pub fn read_frame(mut stream: impl Read) -> io::Result<Vec<u8>> {
    let mut length = [0; 8];
    stream.read_exact(&mut length)?;
    let length = u64::from_le_bytes(length);
    let mut bytes = Vec::new();
    stream.take(length).read_to_end(&mut bytes)?;
    if bytes.len() as u64 == length { Ok(bytes) } else { Err(ErrorKind::UnexpectedEof.into()) }
}

pub fn decode<T: DeserializeOwned>(bytes: &[u8]) -> io::Result<T> {
    sharing(|| postcard::from_bytes(bytes)).map_err(|error| io::Error::new(ErrorKind::InvalidData, error))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::expr::Expr;

    #[test]
    fn a_shared_subtree_is_sent_once() {
        let doubled = (0..100).fold(Expr::time(), |inner, _| inner.clone() + inner);
        let sent = frame(&doubled).unwrap();
        assert!(sent.len() < 1000);
        assert_eq!(decode::<Expr>(&read_frame(&sent[..]).unwrap()).unwrap(), doubled);
    }

    #[test]
    fn a_frame_cut_short_is_an_error() {
        let sent = frame(&"a reply").unwrap();
        assert_eq!(read_frame(&sent[..sent.len() - 1]).unwrap_err().kind(), ErrorKind::UnexpectedEof);
    }
}

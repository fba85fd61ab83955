//! From a file as it is stored to the bytes of its text.

use std::io::{self, Chain, Cursor, Read};

/// Enough of a file to tell its format by.
const HEAD: u64 = 1024;

/// A reader whose first bytes have been looked at and put back.
pub type Peeked<R> = Chain<Cursor<Vec<u8>>, R>;

fn peek<R: Read>(mut input: R) -> io::Result<Peeked<R>> {
    let mut head = Vec::new();
    input.by_ref().take(HEAD).read_to_end(&mut head)?;
    Ok(Cursor::new(head).chain(input))
}

pub fn head<R>(peeked: &Peeked<R>) -> &[u8] {
    peeked.get_ref().0.get_ref()
}

pub enum Unpacked<R: Read> {
    Plain(Peeked<R>),
    #[cfg(feature = "compression")]
    Gzip(Box<flate2::read::MultiGzDecoder<Peeked<R>>>),
    #[cfg(feature = "compression")]
    Zstd(zstd::Decoder<'static, io::BufReader<Peeked<R>>>),
}

impl<R: Read> Read for Unpacked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Plain(input) => input.read(buffer),
            #[cfg(feature = "compression")]
            Self::Gzip(input) => input.read(buffer).map_err(blame("gzip")),
            #[cfg(feature = "compression")]
            Self::Zstd(input) => input.read(buffer).map_err(blame("zstd")),
        }
    }
}

#[cfg(feature = "compression")]
fn blame(format: &str) -> impl FnOnce(io::Error) -> io::Error {
    move |error| {
        io::Error::new(error.kind(), format!("its {format} data cannot be unpacked: {error}"))
    }
}

/// Unpacks the input if it is compressed.
pub fn open<R: Read>(input: R) -> io::Result<Peeked<Unpacked<R>>> {
    let input = peek(input)?;
    peek(match head(&input) {
        #[cfg(feature = "compression")]
        head if infer::archive::is_gz(head) => {
            Unpacked::Gzip(flate2::read::MultiGzDecoder::new(input).into())
        }
        #[cfg(feature = "compression")]
        head if infer::archive::is_zst(head) => Unpacked::Zstd(zstd::Decoder::new(input)?),
        _ => Unpacked::Plain(input),
    })
}

/// Refuses a file that starts so, unless it is plain text, and says what it is.
pub fn require_text(head: &[u8]) -> io::Result<()> {
    let refuse = |why: &str| Err(io::Error::new(io::ErrorKind::InvalidData, why));
    #[cfg(feature = "compression")]
    if let Some(format) = infer::get(head).map(|format| format.extension()) {
        // Some signatures are two letters, and some may stand anywhere, so text can match one.
        let has_controls = head.iter().any(|byte| matches!(byte, 0..=8 | 0x0e..=0x19));
        if has_controls || head.starts_with(b"%PDF-") || format == "rtf" {
            return refuse(&format!(
                "it is a .{format} file, not plain text; unpack or convert it first"
            ));
        }
    }
    if head.contains(&0) {
        return refuse(
            "it has zero bytes, so it is a binary file, or UTF-16 with no byte order mark",
        );
    }
    Ok(())
}

//! The body of a response, which is made once and sent to many.

use std::fs::File;
use std::io::{self, BufWriter, Cursor, Read, Seek, Write};
use std::path::Path;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::http::{HeaderMap, HeaderValue, header};
use axum::response::Response;
use flate2::Compression;
use flate2::read::GzDecoder;
use flate2::write::GzEncoder;
use tempfile::{SpooledData, SpooledTempFile, spooled_tempfile_in};

/// A larger answer is kept in a file, so that clients that read slowly cannot fill the memory.
const MAX_BYTES_IN_MEMORY: usize = 256 << 10;
/// A connection buffers up to 16 pieces of a body.
const PIECE_BYTES: usize = 8 << 10;

/// A body that can be sent any number of times. Clones share its bytes.
#[derive(Clone)]
pub struct Answer {
    storage: Storage,
    stored_bytes: u64,
    is_gzipped: bool,
}

#[derive(Clone)]
enum Storage {
    Memory(Bytes),
    File(Arc<File>),
}

impl Answer {
    /// The bytes that `write` writes.
    pub(super) fn plain<Error: From<io::Error>>(
        folder: &Path,
        write: impl FnOnce(&mut dyn Write) -> Result<(), Error>,
    ) -> Result<Self, Error> {
        let mut spool = spooled_tempfile_in(MAX_BYTES_IN_MEMORY, folder);
        write(&mut spool)?;
        Ok(Self::of_spool(spool, false)?)
    }

    /// The bytes that `write` writes, compressed for as long as they are kept.
    pub(crate) fn gzipped(
        folder: &Path,
        write: impl FnOnce(&mut dyn Write) -> io::Result<()>,
    ) -> io::Result<Self> {
        let spool = spooled_tempfile_in(MAX_BYTES_IN_MEMORY, folder);
        let mut buffered = BufWriter::new(GzEncoder::new(spool, Compression::fast()));
        write(&mut buffered)?;
        Self::of_spool(buffered.into_inner()?.finish()?, true)
    }

    fn of_spool(mut spool: SpooledTempFile, is_gzipped: bool) -> io::Result<Self> {
        let stored_bytes = spool.stream_position()?;
        let storage = match spool.into_inner() {
            SpooledData::InMemory(bytes) => {
                Storage::Memory(bytes.into_inner().into_boxed_slice().into())
            }
            SpooledData::OnDisk(file) => Storage::File(Arc::new(file)),
        };
        Ok(Self { storage, stored_bytes, is_gzipped })
    }

    pub(super) fn stored_bytes(&self) -> usize {
        self.stored_bytes as usize
    }

    /// A response with this body, for a request with these headers.
    pub fn into_response(self, request: &HeaderMap) -> Response {
        if self.is_gzipped && !accepts_gzip(request) {
            return Response::new(body_of(GzDecoder::new(self.storage.into_reader())));
        }
        let mut response = Response::new(match self.storage {
            Storage::Memory(bytes) => bytes.into(),
            Storage::File(_) => body_of(self.storage.into_reader()),
        });
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_LENGTH, self.stored_bytes.into());
        if self.is_gzipped {
            headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        }
        response
    }
}

impl Storage {
    fn into_reader(self) -> Box<dyn Read + Send> {
        match self {
            Self::Memory(bytes) => Box::new(Cursor::new(bytes)),
            Self::File(file) => Box::new(SharedFileReader { file, position: 0 }),
        }
    }
}

/// Reads a file from its start, whoever else is reading it.
struct SharedFileReader {
    file: Arc<File>,
    position: u64,
}

impl Read for SharedFileReader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = botyard_link::system::read_at(&self.file, buffer, self.position)?;
        self.position += count as u64;
        Ok(count)
    }
}

/// A body that is read piece by piece, only as fast as its client takes it.
fn body_of(reader: impl Read + Send + 'static) -> Body {
    Body::from_stream(futures_util::stream::try_unfold(reader, async |mut reader| {
        // A long body must not keep the server's thread from other requests.
        tokio::task::yield_now().await;
        let mut piece = Vec::with_capacity(PIECE_BYTES);
        let count = reader.by_ref().take(PIECE_BYTES as u64).read_to_end(&mut piece)?;
        io::Result::Ok((count > 0).then_some((piece, reader)))
    }))
}

fn accepts_gzip(request: &HeaderMap) -> bool {
    let lists = request.get_all(header::ACCEPT_ENCODING).iter();
    let mut codings = lists.flat_map(|list| list.to_str().unwrap_or_default().split(','));
    codings.any(|coding| {
        let (name, weight) = coding.split_once(';').unwrap_or((coding, "q=1"));
        let weight = weight.trim().strip_prefix("q=").and_then(|number| number.parse().ok());
        name.trim().eq_ignore_ascii_case("gzip") && weight.is_some_and(|weight: f32| weight > 0.0)
    })
}

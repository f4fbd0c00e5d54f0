//! An HTTP server on loopback that gives prepared replies.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::sync::{Arc, Mutex};

pub(crate) struct Server {
    pub(crate) url: String,
    asked: Arc<Mutex<Vec<String>>>,
}

pub(crate) fn reply(status: &str, body: &[u8]) -> Vec<u8> {
    let head = format!("HTTP/1.1 {status}\r\nConnection: close\r\nContent-Length: {}\r\n\r\n", body.len());
    [head.as_bytes(), body].concat()
}

impl Server {
    /// Each request gets the next reply, or the last again. An empty reply is silence. As a proxy, it answers for the
    /// server that is asked for.
    pub(crate) fn new(replies: Vec<Vec<u8>>) -> Server {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let server =
            Server { url: format!("http://{}", listener.local_addr().unwrap()), asked: Arc::default() };
        let asked = Arc::clone(&server.asked);
        std::thread::spawn(move || {
            let mut silent = Vec::new();
            for (number, stream) in listener.incoming().flatten().enumerate() {
                let (mut reader, reply) = (BufReader::new(&stream), &replies[number.min(replies.len() - 1)]);
                loop {
                    let head = Vec::from_iter(
                        (&mut reader).lines().map_while(Result::ok).take_while(|line| !line.is_empty()),
                    );
                    asked.lock().unwrap().push(head[0].trim_end_matches(" HTTP/1.1").to_owned());
                    if !head[0].starts_with("CONNECT") {
                        break;
                    }
                    (&stream).write_all(b"HTTP/1.1 200 OK\r\n\r\n").unwrap();
                }
                // The client may have hung up.
                _ = (&stream).write_all(reply);
                silent.extend(reply.is_empty().then_some(stream));
            }
        });
        server
    }

    /// The method and the target of each request so far.
    pub(crate) fn asked(&self) -> Vec<String> {
        self.asked.lock().unwrap().clone()
    }
}

//! A running `vfxbake studio`, and just enough HTTP to talk to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use serde_json::Value;

pub(crate) struct Studio {
    child: Child,
    /// With the port.
    pub(crate) host: String,
}

/// One reply to a request for frames.
pub(crate) struct Frames {
    pub(crate) header: Value,
    /// Each map of each frame, as RGBA.
    pub(crate) planes: Vec<Vec<u8>>,
}

impl Studio {
    /// `command` is the binary with `studio` and any flags.
    pub(crate) fn start(command: &mut Command) -> Studio {
        let mut child = command.args(["--port", "0", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        Studio { child, host: url.trim_start_matches("http://").trim_end_matches('/').to_owned() }
    }

    /// The status of the reply, and its body as it arrives. `request` is a method and a path.
    fn open(&self, request: &str, headers: &str, body: &str) -> (u16, BufReader<TcpStream>) {
        let mut stream = TcpStream::connect(&self.host).unwrap();
        // A server that hangs must fail its test.
        stream.set_read_timeout(Some(Duration::from_secs(300))).unwrap();
        // In HTTP/1.0 a body is never cut into chunks, and ends with the connection.
        let text = format!("{request} HTTP/1.0\r\n{headers}\r\nContent-Length: {}\r\n\r\n{body}", body.len());
        stream.write_all(text.as_bytes()).unwrap();
        let mut reply = BufReader::new(stream);
        let head =
            Vec::from_iter(reply.by_ref().lines().map(Result::unwrap).take_while(|line| !line.is_empty()));
        (head[0][9..12].parse().unwrap(), reply)
    }

    /// The status and the whole body.
    pub(crate) fn send(&self, request: &str, headers: &str, body: &str) -> (u16, Vec<u8>) {
        let ((status, mut reply), mut body) = (self.open(request, headers, body), Vec::new());
        reply.read_to_end(&mut body).unwrap();
        (status, body)
    }

    fn headers(&self) -> String {
        format!("Host: {}\r\nContent-Type: application/json", self.host)
    }

    /// The replies to a request for frames, as each arrives. To drop them closes the connection.
    #[track_caller]
    pub(crate) fn frames(&self, wanted: &Value) -> impl Iterator<Item = Frames> + use<> {
        let (status, mut body) = self.open("POST /api/frames", &self.headers(), &wanted.to_string());
        assert_eq!(status, 200, "{:?}", std::io::read_to_string(body));
        let mut take = move |count: u64| {
            let mut bytes = Vec::new();
            body.by_ref().take(count).read_to_end(&mut bytes).unwrap();
            bytes
        };
        std::iter::from_fn(move || {
            let length = u32::from_le_bytes(take(4).try_into().ok()?);
            let header: Value = serde_json::from_slice(&take(length.into())).unwrap();
            let maps = header["maps"].as_array().map_or(0, Vec::len);
            let bytes =
                |frame: &Value| 4 * frame["width"].as_u64().unwrap() * frame["height"].as_u64().unwrap();
            let sizes =
                header["frames"].as_array().unwrap().iter().flat_map(|frame| vec![bytes(frame); maps]);
            Some(Frames { planes: sizes.map(&mut take).collect(), header })
        })
    }

    /// As the page would send it.
    pub(crate) fn ask(&self, request: &str, body: &Value) -> (u16, Vec<u8>) {
        self.send(request, &self.headers(), &body.to_string())
    }

    pub(crate) fn json(&self, request: &str, body: &Value) -> Value {
        serde_json::from_slice(&self.ask(request, body).1).unwrap()
    }
}

impl Drop for Studio {
    fn drop(&mut self) {
        _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

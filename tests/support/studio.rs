//! A running `vfxbake studio`, and just enough HTTP to talk to it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Command, Stdio};

use serde_json::Value;

pub(crate) struct Studio {
    child: Child,
    /// With the port.
    pub(crate) host: String,
}

impl Studio {
    /// `command` is the binary with `studio` and any flags.
    pub(crate) fn start(command: &mut Command) -> Studio {
        let mut child = command.args(["--port", "0", "--json"]).stdout(Stdio::piped()).spawn().unwrap();
        let line = BufReader::new(child.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let url = serde_json::from_str::<Value>(&line).unwrap()["url"].as_str().unwrap().to_owned();
        Studio { child, host: url.trim_start_matches("http://").trim_end_matches('/').to_owned() }
    }

    /// The status and the body of the reply. `request` is a method and a path.
    pub(crate) fn send(&self, request: &str, headers: &str, body: &str) -> (u16, Vec<u8>) {
        let (mut stream, mut reply) = (TcpStream::connect(&self.host).unwrap(), Vec::new());
        let length = body.len();
        let text = format!(
            "{request} HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\nConnection: close\r\n\r\n{body}"
        );
        stream.write_all(text.as_bytes()).unwrap();
        stream.read_to_end(&mut reply).unwrap();
        let start = reply.windows(4).position(|four| four == b"\r\n\r\n").unwrap() + 4;
        (String::from_utf8_lossy(&reply[9..12]).parse().unwrap(), reply.split_off(start))
    }

    /// As the page would send it.
    pub(crate) fn ask(&self, request: &str, body: &Value) -> (u16, Vec<u8>) {
        self.send(
            request,
            &format!("Host: {}\r\nContent-Type: application/json", self.host),
            &body.to_string(),
        )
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

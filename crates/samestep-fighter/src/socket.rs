//! Sockets for ggrs.

use ggrs::{Message, NonBlockingSocket};
use std::{
    collections::VecDeque,
    io,
    net::{SocketAddr, UdpSocket},
    time::{Duration, Instant},
};

/// UDP on one chosen address, which can delay and lose what it sends, as a bad line does.
pub struct Line {
    socket: UdpSocket,
    delay: Duration,
    loss_percent: u8,
    random: fastrand::Rng,
    held: VecDeque<(Instant, SocketAddr, Vec<u8>)>,
}

impl Line {
    pub fn bind(address: SocketAddr, delay: Duration, loss_percent: u8) -> io::Result<Self> {
        let socket = UdpSocket::bind(address)?;
        socket.set_nonblocking(true)?;
        let random = fastrand::Rng::with_seed(socket.local_addr()?.port().into());
        Ok(Self { socket, delay, loss_percent, random, held: VecDeque::new() })
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.socket.local_addr()
    }

    fn send_due(&mut self) {
        while let Some((_, address, bytes)) = self.held.pop_front_if(|packet| packet.0 <= Instant::now()) {
            // A failure is one more lost packet, which ggrs sends again.
            self.socket.send_to(&bytes, address).ok();
        }
    }
}

impl NonBlockingSocket<SocketAddr> for Line {
    fn send_to(&mut self, message: &Message, address: &SocketAddr) {
        if self.random.u8(..100) >= self.loss_percent {
            let bytes = postcard::to_vec(message).expect("a message has a postcard form");
            self.held.push_back((Instant::now() + self.delay, *address, bytes));
        }
        self.send_due();
    }

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        self.send_due();
        let (mut buffer, mut messages) = ([0; 4096], Vec::new());
        while let Ok((length, sender)) = self.socket.recv_from(&mut buffer) {
            messages.extend(postcard::from_bytes(&buffer[..length]).ok().map(|message| (sender, message)));
        }
        messages
    }
}

/// For a match whose players are all local.
pub struct Offline;

impl NonBlockingSocket<SocketAddr> for Offline {
    fn send_to(&mut self, _: &Message, _: &SocketAddr) {}

    fn receive_all_messages(&mut self) -> Vec<(SocketAddr, Message)> {
        Vec::new()
    }
}

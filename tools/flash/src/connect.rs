//! Finding out what is on a port. A USB id proves nothing, since the devices use stock adapters.

use std::time::Duration;

use anyhow::{Context, Result, bail};
use serialport::SerialPortType;

use crate::port::Port;
use crate::{Device, flashkit, pro, x7};

/// A family of devices that share a protocol.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Mega EverDrive PRO and CORE.
    Pro,
    /// Mega EverDrive X7.
    X7,
    /// FlashKit Programmer MD.
    FlashKit,
}

/// A USB serial port.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate {
    /// What to open.
    pub path: String,
    /// What its adapter says of itself.
    pub description: String,
}

/// This machine's USB serial ports. None is opened.
pub fn candidates() -> Result<Vec<Candidate>> {
    // The crate panics without this folder, which a container may lack.
    if cfg!(target_os = "linux") && !std::path::Path::new("/sys/class/tty").is_dir() {
        return Ok(Vec::new());
    }
    let ports = serialport::available_ports().context("cannot list the serial ports; name one with `--port`")?;
    let usb = ports.into_iter().filter_map(|port| {
        let SerialPortType::UsbPort(usb) = port.port_type else { return None };
        let id = format!("[{:04x}:{:04x}]", usb.vid, usb.pid);
        let words: Vec<_> = [usb.manufacturer, usb.product, Some(id)].into_iter().flatten().collect();
        // macOS lists each port twice, and this name of it waits for a modem's carrier.
        let is_dial_in = cfg!(target_os = "macos") && port.port_name.starts_with("/dev/tty.");
        (!is_dial_in)
            .then(|| Candidate { path: port.port_name, description: words.join(" ").replace(char::is_control, "") })
    });
    let mut usb: Vec<_> = usb.collect();
    usb.sort();
    Ok(usb)
}

/// Opens a port and shakes hands with the device on it, trying only `kind` if that is given. A reply may take up to
/// `timeout`.
pub fn connect(path: &str, kind: Option<Kind>, timeout: Duration) -> Result<Box<dyn Device>> {
    let mut port = Port::open(path, timeout)?;
    let probe_timeout = if kind.is_some() { timeout } else { timeout / 10 };
    // FlashKit is last because it is known to ignore the others' probes.
    for tried in
        [Kind::Pro, Kind::X7, Kind::FlashKit].into_iter().filter(|&tried| kind.is_none_or(|kind| kind == tried))
    {
        match tried {
            Kind::Pro => {
                if let Some(model) = pro::probe(&mut port, probe_timeout)? {
                    return Ok(Box::new(pro::Pro::new(port, model)?));
                }
            }
            Kind::X7 if x7::probe(&mut port, probe_timeout)? => return Ok(Box::new(x7::X7::new(port))),
            Kind::FlashKit if flashkit::probe(&mut port, probe_timeout)? => {
                return Ok(Box::new(flashkit::FlashKit::new(port)));
            }
            _ => {}
        }
    }
    bail!(
        "no {} answers on {path}. Check the port. An EverDrive needs the console switched on, and an X7 must show its \
         menu. After an interrupted run, unplug the device and plug it in again",
        match kind {
            None => "FlashKit or Mega EverDrive",
            Some(Kind::Pro) => "Mega EverDrive PRO or CORE",
            Some(Kind::X7) => x7::NAME,
            Some(Kind::FlashKit) => flashkit::NAME,
        }
    )
}

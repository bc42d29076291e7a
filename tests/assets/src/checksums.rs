//! Logs the checksums of the assets, as the console reads them.

#![no_std]
#![no_main]

#[megadrive::entry]
fn main(mut console: megadrive::Console) -> ! {
    megadrive::log!("{:?}", mega_asset_tests::checksums());
    loop {
        console.video.commit();
    }
}

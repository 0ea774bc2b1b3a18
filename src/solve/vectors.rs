//! The vector instructions that the kernels may use, chosen at run time.

use std::sync::LazyLock;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Width {
    Portable,
    Avx2,
    Avx512,
}

/// A width that this processor has. Nothing outside this file can make one, so holding it makes the calls safe.
#[derive(Clone, Copy, Debug)]
pub struct Vectors(Width);

impl Vectors {
    /// Narrowest first.
    pub fn available() -> impl Iterator<Item = Vectors> {
        let is_present = |width: &Width| match width {
            #[cfg(target_arch = "x86_64")]
            Width::Avx2 => is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt"),
            #[cfg(target_arch = "x86_64")]
            Width::Avx512 => {
                is_x86_feature_detected!("avx512bw") && is_x86_feature_detected!("popcnt")
            }
            #[cfg(not(target_arch = "x86_64"))]
            Width::Avx2 | Width::Avx512 => false,
            Width::Portable => true,
        };
        [Width::Portable, Width::Avx2, Width::Avx512]
            .into_iter()
            .filter(is_present)
            .map(Vectors)
    }

    /// The widest, unless `MEXCHECK_VECTORS` asks for less, which lets one machine measure every path.
    pub fn best() -> Vectors {
        static BEST: LazyLock<Vectors> = LazyLock::new(|| {
            let most = match std::env::var("MEXCHECK_VECTORS").as_deref() {
                Ok("portable") => Width::Portable,
                Ok("avx2") => Width::Avx2,
                _ => Width::Avx512,
            };
            Vectors::available()
                .filter(|vectors| vectors.0 <= most)
                .last()
                .unwrap_or(Vectors(Width::Portable))
        });
        *BEST
    }

    pub fn width(self) -> Width {
        self.0
    }

    /// Runs a loop compiled for this width. Only what is inlined into it gets the wide instructions.
    #[inline(always)]
    #[allow(unsafe_code)]
    pub fn run<K: Kernel>(self, kernel: K) -> K::Output {
        #[cfg(target_arch = "x86_64")]
        {
            #[target_feature(enable = "avx2,popcnt")]
            fn avx2<K: Kernel>(kernel: K) -> K::Output {
                kernel.run()
            }
            #[target_feature(enable = "avx512bw,popcnt")]
            fn avx512<K: Kernel>(kernel: K) -> K::Output {
                kernel.run()
            }
            // SAFETY: `available` saw these instructions at run time.
            match self.0 {
                Width::Avx2 => return unsafe { avx2(kernel) },
                Width::Avx512 => return unsafe { avx512(kernel) },
                Width::Portable => {}
            }
        }
        kernel.run()
    }
}

/// A closure would do, but cannot be marked `#[inline(always)]`.
pub trait Kernel {
    type Output;
    fn run(self) -> Self::Output;
}

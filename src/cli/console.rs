//! Windows gives a program with a window no console, so one that has something to print must ask.

/// Prints to the console that started the program from now on, if there is one. A program that
/// has a console already keeps it.
///
/// The editor does not call this, because closing a console ends all that is attached to it.
pub fn attach() {
    #[cfg(windows)]
    {
        use windows_sys::Win32::Storage::FileSystem::{FILE_TYPE_UNKNOWN, GetFileType};
        use windows_sys::Win32::System::Console::{
            ATTACH_PARENT_PROCESS, AttachConsole, GetStdHandle, STD_ERROR_HANDLE, STD_INPUT_HANDLE, STD_OUTPUT_HANDLE,
            SetStdHandle,
        };
        // SAFETY: these calls take no pointers, and fail cleanly on a handle that is not valid.
        unsafe {
            // Attaching may replace streams that were redirected, so those are put back.
            let redirected = [STD_INPUT_HANDLE, STD_OUTPUT_HANDLE, STD_ERROR_HANDLE]
                .map(|stream| Some((stream, GetStdHandle(stream))).filter(|it| GetFileType(it.1) != FILE_TYPE_UNKNOWN));
            AttachConsole(ATTACH_PARENT_PROCESS);
            for (stream, handle) in redirected.into_iter().flatten() {
                SetStdHandle(stream, handle);
            }
        }
    }
}

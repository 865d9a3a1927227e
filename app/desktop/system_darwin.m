//go:build desktop

#import <Cocoa/Cocoa.h>

#include "_cgo_export.h"

// SkepEvents answers two Apple events in place of Wails, which refuses every request to
// quit, so that logging out fails, and does not show a hidden window again.
@interface SkepEvents : NSObject
@end

@implementation SkepEvents

// Only logging out, restarting and shutting down give a reason. An answer
// with no error has the system wait for the process to end.
- (void)quit:(NSAppleEventDescriptor *)event reply:(NSAppleEventDescriptor *)reply {
	if ([event attributeDescriptorForKeyword:kAEQuitReason] || [event paramDescriptorForKeyword:kAEQuitReason]) {
		skepOnLogOut();
	} else {
		[NSApp terminate:nil];
	}
}

- (void)reopen:(NSAppleEventDescriptor *)event reply:(NSAppleEventDescriptor *)reply {
	skepOnReopen();
}

@end

// The block runs once the main loop does, when AppKit has installed the handlers that it replaces.
void skepJoinMainLoop(void) {
	dispatch_async(dispatch_get_main_queue(), ^{
		SkepEvents *events = [[SkepEvents alloc] init]; // Never released: the manager does not retain it.
		NSAppleEventManager *manager = [NSAppleEventManager sharedAppleEventManager];
		[manager setEventHandler:events
		             andSelector:@selector(quit:reply:)
		           forEventClass:kCoreEventClass
		              andEventID:kAEQuitApplication];
		[manager setEventHandler:events
		             andSelector:@selector(reopen:reply:)
		           forEventClass:kCoreEventClass
		              andEventID:kAEReopenApplication];
		skepOnMainLoop();
	});
}

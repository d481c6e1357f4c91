apiVersion: v2
name: berth
description: berth as a second scheduler, and its admission webhook
version: 0.1.0
appVersion: 0.1.0

// The replies of `device`, `sync` and `body`.

export interface Contact {
  address: string | null;
  synced_at: string | null;
  fault: string | null;
}

export interface Device extends Contact {
  device: string;
  name: string;
  current: boolean;
  merger: boolean;
  /** Each is empty for any. */
  classes: string[];
  projects: string[];
  has_actuators: boolean;
  revoked: boolean;
  set_aside: number;
  unsent: number | null;
}

export interface Devices {
  devices: Device[];
  merger: { name: string; epoch: number; since: string } | null;
  database: Contact | null;
  elsewhere: number;
}

export interface Body {
  device: string;
  name: string;
  current: boolean;
  profile: string;
  sensors: string[];
  actuators: { name: string; min: number; max: number; unit: string }[];
  calibration: Record<string, number>;
  state: "undeclared" | "unvalidated" | "changed" | "validated" | "revoked";
  validated_at: string | null;
  stop_tested_at: string | null;
  stopped: boolean;
  stopped_by: string[];
  skills?: Record<string, Record<string, number>>;
}

export interface DeviceReplies {
  "device list": Devices;
  "device invite": {
    code: string;
    address: string | null;
    port: string | null;
  };
  "device phone": { url: string; fingerprint: string | null };
  "device merger": object;
  "device set": object;
  "device revoke": object;
  sync: { sent: number; received: number };
  "body list": { bodies: Body[] };
  "body preview": { bodies: Body[]; plan: string };
  "body validate": object;
  "body stop": object;
  "body release": object;
}
